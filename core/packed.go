package core

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
)

// Pack returns a value as JSON in base64, which every tmux and every terminal passes on unchanged.
func Pack(value any) string {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false) // six bytes for each < would not fit a pane's path
	_ = encoder.Encode(value)
	return base64.RawURLEncoding.EncodeToString(bytes.TrimSpace(text.Bytes()))
}

// Unpack undoes Pack. It returns the zero value for any other text.
func Unpack[T any](packed string) T {
	var value, zero T
	text, err := base64.RawURLEncoding.DecodeString(packed)
	if err != nil || len(text) == 0 || json.Unmarshal(text, &value) != nil {
		return zero
	}
	return value
}
