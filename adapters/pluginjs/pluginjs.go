// Package pluginjs holds the JavaScript that the plugins of opencode and pi share.
package pluginjs

import _ "embed"

// Feed defines feed(event), which writes an event to the adapter and never throws or waits.
//
//go:embed feed.js
var Feed string
