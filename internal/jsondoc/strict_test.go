package jsondoc

import (
	"reflect"
	"strings"
	"testing"
)

func TestStrictRefusesWhatTwoParsersCouldReadDifferently(t *testing.T) {
	strict := Strict{Depth: 3, Fold: strings.ToLower}
	for text, want := range map[string]string{
		`{"a":1,"a":2}`: "twice", `[{"a":1,"\u0041":2}]`: "twice", `{"a\u0000":1}`: "NUL", `["\u0000"]`: "NUL",
		`[[[[]]]]`: "deeper than 3", `{} {}`: "follows", "\"\xff\"": "UTF-8", ``: "ends early", `{"a":[1`: "ends early",
		`[1,]`: "not valid", `{"a" 1}`: "not valid", `{"a":1,}`: "not valid", `{1:2}`: "not valid", `[1}`: "not valid",
		`{"a":}`: "not valid", `]`: "not valid",
	} {
		if value, err := strict.Read([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want it to say %q", text, value, err, want)
		}
	}
}

func TestStrictReadsTheRestAsDecodeDoes(t *testing.T) {
	for _, text := range []string{`{"a":{"a":[12345678901234567890.10]},"A":null}`, ` [ {}, [], "\\u0000", true ] `, `7`} {
		want, _ := Decode[any]([]byte(text))
		if got, err := (Strict{Depth: 3}).Read([]byte(text)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %#v, %v", text, got, err)
		}
	}
}
