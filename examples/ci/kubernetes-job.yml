# Four shards as an Indexed Job. Once it has ended, merge what is in the volume:
#   assay import /reports/shard-*.jsonl
apiVersion: batch/v1
kind: Job
metadata:
  name: tests
spec:
  completionMode: Indexed
  completions: 4 # The same as in auto/4: a pod is told its index, and not the count.
  parallelism: 4
  backoffLimitPerIndex: 0 # A failure neither runs again nor stops the other shards.
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: shard
          image: your-image # With assay, the toolchain, and the checkout as its working folder.
          command:
            - sh
            - -c
            - exec assay run --ci --shard auto/4 --json > "/reports/shard-$JOB_COMPLETION_INDEX.jsonl"
          volumeMounts:
            - name: reports
              mountPath: /reports
      volumes:
        - name: reports
          persistentVolumeClaim:
            claimName: test-reports # It must be ReadWriteMany, and empty.
