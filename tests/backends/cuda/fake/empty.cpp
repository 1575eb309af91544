// A library with no functions: cuBLASLt, which only has to load, or a driver from before cuGetProcAddress_v2.
