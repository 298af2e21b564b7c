package dialogue

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/npchost/npchost/host"
)

// dialect is how a server takes the limit on a reply. Only its refusals tell, since
// a model may go by any name.
type dialect int32

const (
	// Ollama knows only max_tokens, and would ignore another limit in silence.
	withMaxTokens dialect = iota
	// OpenAI's reasoning models want max_completion_tokens. They differ in the least
	// reasoning that they allow, and the least is the quickest.
	withNoReasoning
	withMinimalReasoning
	withLowReasoning
	withDefaultReasoning
)

// reasoningTokens is room for reasoning, which max_completion_tokens counts too.
const reasoningTokens = 4096

// isRefusedBy reports whether the body of a 400 calls for the next dialect.
func (d dialect) isRefusedBy(body []byte) bool {
	if d == withMaxTokens {
		return bytes.Contains(body, []byte("max_completion_tokens"))
	}
	return d < withDefaultReasoning && bytes.Contains(body, []byte("reasoning"))
}

func (c *chat) question(npc host.Body, example string, d dialect) []byte {
	type message struct {
		Role    string `json:"role"`
		Content string `json:"content"`
	}
	task := fmt.Sprintf("You write for characters in a game. Answer with one spoken line of at most %d characters, "+
		"in the language of the example. Give no quotation marks, stage directions, explanation or lines of anyone else.", c.filter.maxLength)
	facts := fmt.Sprintf("Name: %s\nMood: %s\nState just entered: %s\nExample, not to be repeated: %s",
		npc.Name, cmp.Or(npc.Mood, "neutral"), npc.State, example)
	request := struct {
		Model               string    `json:"model,omitzero"`
		Messages            []message `json:"messages"`
		MaxTokens           int       `json:"max_tokens,omitzero"`
		MaxCompletionTokens int       `json:"max_completion_tokens,omitzero"`
		ReasoningEffort     string    `json:"reasoning_effort,omitzero"`
		Stream              bool      `json:"stream"`
	}{Model: c.model, Messages: []message{{"system", task}, {"user", facts}}}
	tokens := min(c.filter.maxLength, 1024) + 64
	if d == withMaxTokens {
		request.MaxTokens = tokens
	} else {
		request.MaxCompletionTokens = tokens + reasoningTokens
		request.ReasoningEffort = map[dialect]string{withNoReasoning: "none", withMinimalReasoning: "minimal", withLowReasoning: "low"}[d]
	}
	data, _ := json.Marshal(request) // strings and numbers always encode
	return data
}

var errNoCompletion = errors.New("the model's reply is not a chat completion")

// readCompletion returns the text of a reply.
func readCompletion(data []byte) (string, error) {
	var reply struct {
		Choices []struct {
			Message      struct{ Content content }
			FinishReason string `json:"finish_reason"`
		}
	}
	if json.Unmarshal(data, &reply) != nil || len(reply.Choices) == 0 {
		return "", errNoCompletion
	}
	switch reply.Choices[0].FinishReason {
	case "length":
		// When a chat template opened the reasoning block, a cut reply is all reasoning
		// with no tag to say so.
		return "", errors.New("the model ran out of tokens; choose one that does not reason first")
	case "content_filter":
		return "", errors.New("the server's content filter cut the reply off")
	}
	return string(reply.Choices[0].Message.Content), nil
}

// content is a message's text, which comes whole or as a list of parts.
type content string

func (c *content) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("[")) {
		return json.Unmarshal(data, (*string)(c))
	}
	var parts []struct{ Type, Text string }
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	for _, part := range parts {
		// The other types hold reasoning, a refusal or a picture.
		if part.Type == "text" || part.Type == "output_text" || part.Type == "" {
			*c += content(part.Text)
		}
	}
	return nil
}
