module assay/bench

go 1.24
