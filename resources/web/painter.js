// Paints the five shapes of hvgui/figure/shapes.py, as hvgui/export/web/packing.py writes them.
"use strict";

const TENTHS = 10;
const SIGN_UNITS = 1000;
const TYPEFACE = getComputedStyle(document.documentElement).getPropertyValue("--typeface");
const signPaths = new Map();

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

// Each point is stored as the move from the one before.
function forEachPoint(moves, visit) {
  let x = 0;
  let y = 0;
  for (let at = 0; at < moves.length; at += 2) {
    x += moves[at];
    y += moves[at + 1];
    visit(x / TENTHS, y / TENTHS, at / 2);
  }
}

function trace(context, shape) {
  const starts = new Set(shape.starts);
  context.beginPath();
  forEachPoint(shape.moves, (x, y, index) => {
    if (starts.has(index)) context.moveTo(x, y);
    else context.lineTo(x, y);
  });
}

function signPath(number) {
  if (!signPaths.has(number)) {
    signPaths.set(number, new Path2D(document.getElementById(`s${number}`).getAttribute("d")));
  }
  return signPaths.get(number);
}

const PAINTERS = {
  stroke(context, shape) {
    if (!shape.width) return;
    trace(context, shape);
    context.strokeStyle = shape.colour;
    context.lineWidth = shape.width;
    context.lineCap = shape.dashes.length ? "butt" : "round";
    context.setLineDash(shape.dashes);
    context.stroke();
  },

  fill(context, shape) {
    trace(context, shape);
    context.fillStyle = shape.colour;
    context.globalAlpha = shape.opacity;
    context.fill();
  },

  dots(context, shape) {
    context.strokeStyle = shape.edge;
    context.lineWidth = shape.width;
    forEachPoint(shape.moves, (x, y, index) => {
      const [symbol, colour] = shape.looks[shape.chosen[index]];
      context.beginPath();
      for (const [across, down] of shape.corners[symbol]) context.lineTo(x + across, y + down);
      context.closePath();
      context.fillStyle = colour;
      context.fill();
      if (shape.width) context.stroke();
    });
  },

  picture(context, shape, pictures) {
    const [left, top, right, bottom] = shape.box;
    const picture = pictures.get(shape.part);
    const width = right - left;
    const height = bottom - top;
    const isEnlarged = context.getTransform().a * width > picture.width;
    context.imageSmoothingEnabled = !(shape.sharp && isEnlarged);
    context.imageSmoothingQuality = isEnlarged ? "low" : "high";
    context.translate(left + width / 2, top + height / 2);
    context.rotate((shape.angle * Math.PI) / 180);
    context.drawImage(picture, -width / 2, -height / 2, width, height);
  },

  words(context, shape) {
    const [left, top, right, bottom] = shape.box;
    if (shape.backing) {
      [context.fillStyle, context.globalAlpha] = shape.backing;
      context.fillRect(left, top, right - left, bottom - top);
      context.globalAlpha = 1;
    }
    context.translate(left, shape.upright ? bottom : top);
    if (shape.upright) context.rotate(-Math.PI / 2);
    for (const [text, x, y, size, colour, style, isRightToLeft] of shape.spans) {
      context.font = `${style}${size}px ${TYPEFACE}`;
      context.textRendering = "geometricPrecision"; // or widths are rounded to whole pixels
      context.direction = isRightToLeft ? "rtl" : "ltr";
      context.fillStyle = colour;
      context.fillText(text, x, y);
    }
    for (const [number, x, y, size, colour] of shape.signs) {
      context.save();
      context.transform(size / SIGN_UNITS, 0, 0, size / SIGN_UNITS, x, y);
      context.fillStyle = colour;
      context.fill(signPath(number));
      context.restore();
    }
  },
};

// Returns the pictures that some layers need, by their numbers among the slide's parts.
async function decodePictures(layers, parts) {
  const shapes = layers.flatMap((layer) => layer.shapes);
  const numbers = new Set(shapes.filter((shape) => shape.kind === "picture").map((s) => s.part));
  const decode = async (number) => {
    const file = new Blob([bytesOf(parts[number])], { type: "image/webp" });
    return [number, await createImageBitmap(file)];
  };
  return new Map(await Promise.all([...numbers].map(decode)));
}

function paintLayers(context, layers, pictures) {
  context.lineJoin = "round";
  for (const layer of layers) {
    context.save();
    if (layer.clip) {
      const [left, top, right, bottom] = layer.clip;
      context.beginPath();
      context.rect(left, top, right - left, bottom - top);
      context.clip();
    }
    for (const shape of layer.shapes) {
      context.save();
      PAINTERS[shape.kind](context, shape, pictures);
      context.restore();
    }
    context.restore();
  }
}
