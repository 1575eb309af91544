/* Keeps the library loaded until the process ends; see belay_seal in cmake/Compiler.cmake. */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void* reserved) {
  (void)reserved;
  HMODULE pinned = NULL;
  return reason != DLL_PROCESS_ATTACH ||
         GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN | GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCWSTR)self,
                            &pinned);
}
