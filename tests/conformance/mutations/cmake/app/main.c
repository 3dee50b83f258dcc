int limit(void);
int main(void) { return limit() != 10; }
