#ifndef __belay_stddef_h
#define __belay_stddef_h

#undef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type*)0)->member))

#endif
