#include "textflag.h"
#include "inc/limit.h"

DATA ·limit+0(SB)/4, $LIMIT
GLOBL ·limit(SB), NOPTR, $4
