package util

func Half(n int) int { return n / 2 }
