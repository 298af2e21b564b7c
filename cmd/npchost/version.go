package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi"
	"github.com/npchost/npchost/host"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Show the versions of the build, the ABI and the simulation",
		Example: "  npchost version",
		Args:    needsArgs(0, 0),
		Run: func(*cobra.Command, []string) {
			build := "(devel)"
			if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
				build = info.Main.Version
			}
			fmt.Fprintf(a.stdout, "npchost %s, %s %s/%s\nABI version %d\nsimulation revision %d\n",
				build, runtime.Version(), runtime.GOOS, runtime.GOARCH, abi.Version, host.Revision)
		},
	}
}
