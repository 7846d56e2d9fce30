// Command ahem explains a shell's last error, and puts the fix on the command line.
package main

import (
	"os"

	"ahem/client"
	"ahem/internal/sandbox"
)

func main() {
	sandbox.RunHelperIfAsked()
	os.Exit(client.Main(os.Args[1:]))
}
