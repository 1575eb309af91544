#ifndef __belay_stdio_h
#define __belay_stdio_h

#include <stddef.h>

#ifndef EOF
#define EOF (-1)
#endif

#endif
