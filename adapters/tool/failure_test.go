package tool

import "testing"

func TestAFailureIsToldInPlainWords(t *testing.T) {
	for text, want := range map[string]string{
		`500: {"message":"Internal server error","type":"mock_error"}`:         "500: Internal server error",
		`{"error":{"code":400,"message":"The mock refuses."},"type":"error"}`:  "The mock refuses.",
		"[{\n \"error\": {\"message\": \"{\\\"detail\\\":\\\"Nested\\\"}\"}}]": "Nested",
		`502 {"code":7}`:      "502",
		"no {such}\x1b thing": "no {such}  thing",
	} {
		if got := Failure(text).Message; got != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}
