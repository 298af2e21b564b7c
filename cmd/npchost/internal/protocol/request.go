package bridge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/npchost/npchost/host"
)

const (
	maxMessageBytes = 32 << 20
	maxIDBytes      = 128
)

// Header is what every request has. Embed it in the struct given to [Request.Decode].
type Header struct {
	Type string          `json:"type"`
	ID   json.RawMessage `json:"id"`
}

// Request is one message from the client. It is good until its handler returns.
type Request struct {
	Header
	text []byte
	// inputs holds those that [liftInputs] has taken out of text.
	inputs host.Inputs
}

// readRequest returns as much of the header as it could read, even with an error.
func readRequest(text []byte) (Request, error) {
	text = bytes.TrimPrefix(text, []byte("\ufeff")) // .NET writers start with the mark
	if inputs, rest, ok := liftInputs(text); ok {
		if r, err := readHeader(rest); err == nil {
			r.inputs = inputs
			return r, nil
		}
	}
	return readHeader(text)
}

func readHeader(text []byte) (Request, error) {
	r := Request{text: text}
	err := json.Unmarshal(text, &r.Header)
	switch {
	case string(r.ID) == "null":
		r.ID = nil
	case len(r.ID) > maxIDBytes || len(r.ID) > 0 && !bytes.ContainsAny(r.ID[:1], `"-0123456789`):
		r.ID = nil
		return r, badMessage(`"id" must be a number or a string of at most %d bytes`, maxIDBytes)
	}
	r.ID = bytes.ToValidUTF8(r.ID, []byte("\ufffd"))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return r, badMessage("not JSON at byte %d: %v", syntax.Offset, err)
	}
	if err != nil || r.Type == "" {
		return r, badMessage(`a request is an object with a "type", such as {"type": "hello"}`)
	}
	return r, nil
}

// Decode fills in a struct that embeds [Header], and refuses a field that it lacks.
func (r Request) Decode(into any) error {
	decoder := json.NewDecoder(bytes.NewReader(r.text))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if err == nil {
		return nil
	}
	message := err.Error()
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		message = strings.Replace(message, wrong.Error(), inJSONTerms(wrong), 1)
	}
	return badMessage("%s: %s", r.Type, strings.Replace(message, "json: ", "", 1))
}

// inJSONTerms words an error without the names of Go types.
func inJSONTerms(wrong *json.UnmarshalTypeError) string {
	text := fmt.Sprintf("expected %s, found %s", kindName(wrong.Type), wrong.Value)
	if wrong.Field == "" {
		return text
	}
	return fmt.Sprintf("%q: %s", wrong.Field[strings.LastIndex(wrong.Field, ".")+1:], text)
}

func kindName(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Bool:
		return "true or false"
	case reflect.Int, reflect.Uint64:
		return "a whole number in range"
	case reflect.Float64:
		return "a number"
	case reflect.String:
		return "a string"
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return "a base64 string"
		}
		return "a list"
	}
	return "an object"
}
