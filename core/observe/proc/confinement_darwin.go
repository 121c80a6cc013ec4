package proc

// SeesConfinement says whether Confinement can tell anything on this system. macOS tells of a sandbox only through C.
const SeesConfinement = false

// Confinement names, in words, what limits a process.
func Confinement(int, int) []string { return nil }
