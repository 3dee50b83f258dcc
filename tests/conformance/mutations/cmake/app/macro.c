int limit(void) { return LIMIT; }
