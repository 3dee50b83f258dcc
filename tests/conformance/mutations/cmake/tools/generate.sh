#!/bin/sh
echo "int limit(void) { return $(tr -cd 0-9 <"$1") + 0; }" >"$2"
