package model

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"github.com/ollama/ollama/api"
)

// Tool describes a function that a model may call. Its parameters are all text, and all required.
type Tool struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Parameters  []string `json:"parameters"`
}

// Call is a model's use of a tool.
type Call struct {
	ID        string            `json:"id,omitempty"`
	Name      string            `json:"name"`
	Arguments map[string]string `json:"arguments"`
}

// ToolCaller is a Model that can tell what it is able to do.
type ToolCaller interface {
	// Abilities reports whether the chat model is to be given a Request's Tools, and a Message's Images.
	Abilities(ctx context.Context) (tools, vision bool, err error)
}

// nativeFrom is the size, in billions of parameters, under which a model writes fenced blocks better than it makes calls.
const nativeFrom = 4

// Abilities makes Ollama a ToolCaller.
func (o *Ollama) Abilities(ctx context.Context) (tools, vision bool, err error) {
	chosen, err := o.Choose(ctx)
	if err != nil {
		return false, false, err
	}
	wanted := !chosen.under(nativeFrom)
	if forced := o.config.Do.NativeCalls; forced != nil {
		wanted = *forced
	}
	return wanted && o.can(ctx, chosen, "tools"), o.can(ctx, chosen, "vision"), nil
}

func toolsForOllama(tools []Tool) (sent api.Tools) {
	for _, tool := range tools {
		parameters := api.ToolFunctionParameters{Type: "object", Required: tool.Parameters, Properties: api.NewToolPropertiesMap()}
		for _, name := range tool.Parameters {
			parameters.Properties.Set(name, api.ToolProperty{Type: api.PropertyType{"string"}})
		}
		sent = append(sent, api.Tool{Type: "function", Function: api.ToolFunction{Name: tool.Name, Description: tool.Description, Parameters: parameters}})
	}
	return sent
}

func messageForOllama(message Message) api.Message {
	sent := api.Message{Role: message.Role, Content: message.Content}
	for i, call := range message.Calls {
		if message.Role == ToolResult {
			sent.ToolName, sent.ToolCallID = call.Name, call.ID
			continue
		}
		function := api.ToolCallFunction{Index: i, Name: call.Name, Arguments: api.NewToolCallFunctionArguments()}
		// A fixed order keeps the prompt in the server's cache.
		for _, name := range slices.Sorted(maps.Keys(call.Arguments)) {
			function.Arguments.Set(name, call.Arguments[name])
		}
		sent.ToolCalls = append(sent.ToolCalls, api.ToolCall{ID: call.ID, Function: function})
	}
	return sent
}

func callsFromOllama(received []api.ToolCall) (calls []Call) {
	for _, call := range received {
		calls = append(calls, Call{ID: call.ID, Name: call.Function.Name, Arguments: TextArguments(call.Function.Arguments.ToMap())})
	}
	return calls
}

// TextArguments gives a value of any other type as JSON, since models take liberties with a schema.
func TextArguments(values map[string]any) map[string]string {
	arguments := map[string]string{}
	for name, value := range values {
		text, isText := value.(string)
		if !isText && value != nil {
			encoded, _ := json.Marshal(value) // it came from JSON
			text = string(encoded)
		}
		arguments[name] = text
	}
	return arguments
}
