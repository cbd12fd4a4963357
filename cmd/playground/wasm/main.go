//go:build js && wasm

// Command wasm is the program in the page's Web Worker. It defines the global function
// handleRequest(request, send), whose request and messages are strings of JSON.
package main

import (
	"context"
	"syscall/js"

	"tggsolve/cmd/playground/internal/backend"
)

func main() {
	js.Global().Set("handleRequest", js.FuncOf(func(_ js.Value, arguments []js.Value) any {
		request, send := arguments[0].String(), arguments[1]
		go func() { // a callback of syscall/js must not block
			backend.HandleJSON(context.Background(), request, func(message string) { send.Invoke(message) })
			send.Invoke(`{"isDone":true}`)
		}()
		return nil
	}))
	select {}
}
