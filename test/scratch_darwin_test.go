package test

// scratch returns the folder for the tests' files.
func scratch() string { return "/tmp" }
