package server

var ReadCommand = readCommand
