int limit(void) { return 10; }
