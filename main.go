// Command ahem explains a shell's last error, and puts the fix on the command line.
package main

import (
	"os"

	"ahem/client"
)

func main() {
	os.Exit(client.Main(os.Args[1:]))
}
