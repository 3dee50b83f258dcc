# Fails the first time only, with an imitated report between two megabytes of output.
mkdir once || exit 0
seq 200000
echo "WARNING: ThreadSanitizer: data race (pid=1)"
seq 200000
exit 1
