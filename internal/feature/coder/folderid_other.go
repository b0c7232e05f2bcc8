//go:build !linux && !darwin

package coder

func folderID(string) string { return "" }
