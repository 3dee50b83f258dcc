package lim

var limit int32

func Limit() int { return int(limit) }
