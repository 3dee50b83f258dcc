//go:build strict

package tagged

const limit = "11"
