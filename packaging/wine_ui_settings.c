/* Qt asks WinRT's UISettings for the accent colour, and aborts if that class is missing, as it is
   in Wine 8. This stand-in is installed in Wine's own folder, and is no part of a bundle. */
#include <windows.h>

/* The first six methods of a WinRT object are common to all. Qt calls only the seventh besides. */
typedef struct { void **methods; } Object;

static HRESULT query(Object *self, const GUID *wanted, Object **out) { *out = self; return S_OK; }
static ULONG count(Object *self) { return 1; }

static HRESULT get_colour(Object *self, int kind, DWORD *bgra)
{
    const DWORD white = 0xFFFFFFFF, black = 0x000000FF, blue = 0xD77800FF;
    *bgra = kind == 0 ? white : kind == 1 ? black : blue; /* background, text, or an accent */
    return S_OK;
}
static Object settings = {(void *[]){query, count, count, NULL, NULL, NULL, get_colour}};

static HRESULT activate(Object *self, Object **out) { *out = &settings; return S_OK; }
static Object factory = {(void *[]){query, count, count, NULL, NULL, NULL, activate}};

__declspec(dllexport) HRESULT DllGetActivationFactory(void *name, Object **out)
{
    *out = &factory;
    return S_OK;
}
