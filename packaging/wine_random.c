/* Rust's libraries, such as the reader of spreadsheets, take random bytes from
   bcryptprimitives.dll, which Wine 8 lacks. This stand-in is no part of a bundle. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count)
{
    return RtlGenRandom(bytes, count);
}
