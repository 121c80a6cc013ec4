// Package feed holds the JavaScript that the plugins of opencode and pi share.
package feed

import _ "embed"

// Script defines feed(event), which writes an event to the adapter and never throws or waits.
//
//go:embed feed.js
var Script string
