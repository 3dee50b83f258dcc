package lib

const Limit = "10"

const File = "../lib/limit.txt"
