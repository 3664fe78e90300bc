<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-hvgui">
    <comment>hvgui lecture</comment>
    <icon name="hvgui"/>
    <glob pattern="*.hvgui"/>
  </mime-type>
</mime-info>
