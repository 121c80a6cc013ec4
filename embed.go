// Package agentstate holds the files at the top of the repository that agent-state carries with it.
package agentstate

import _ "embed"

// Conf is agents.conf, the display layer.
//
//go:embed agents.conf
var Conf []byte
