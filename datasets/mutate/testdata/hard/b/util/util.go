package util

func Not(b bool) bool { return !b }
