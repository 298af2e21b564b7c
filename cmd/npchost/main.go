// Command npchost runs, checks and tests NPC scenes and behaviours.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/npchost/npchost/abi/diag"
)

// Exit statuses.
const (
	statusFailed      = 1 // a check failed or a plugin faulted
	statusBadInput    = 2 // a wrong call, or input that cannot be loaded
	statusInterrupted = 130
)

// exitStatus is the error of a command that has said what went wrong already. Any
// other error is printed, and gives statusBadInput.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	endings := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		endings = append(endings, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), endings...)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(execute(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func execute(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	a := &app{stdin: stdin, stdout: stdout, stderr: stderr}
	defer a.close()
	root := &cobra.Command{
		Use:           "npchost",
		Short:         "Game NPCs with native navigation and sight, and sandboxed Lua or WASM behaviours",
		Example:       "  npchost run\n  npchost new sentry --from guard",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(
		a.runCommand(),
		a.viewCommand(),
		a.checkCommand(),
		a.conformCommand(),
		a.testCommand(),
		a.newCommand(),
		a.listCommand(),
		a.replayCommand(),
		a.pathCommand(),
		a.bakeCommand(),
		a.serveCommand(),
		a.versionCommand(),
	)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	status, reported := errors.AsType[exitStatus](err)
	switch {
	case err == nil || reported:
		return int(status)
	case errors.Is(err, context.Canceled):
		return statusInterrupted
	case isUnknownCommand(root, args):
		fmt.Fprintln(stderr, err) // cobra's own suggestions take several lines
	default:
		a.report(err)
	}
	return statusBadInput
}

func isUnknownCommand(root *cobra.Command, args []string) bool {
	_, _, err := root.Find(args)
	return err != nil
}

// report prints each of an error's problems on its own line.
func (a *app) report(err error) { a.reportAs("", err) }

func (a *app) reportAs(prefix string, err error) {
	for _, problem := range diag.Split(err) {
		fmt.Fprintln(a.stderr, prefix+diag.Printable(problem.Error()))
		if placed, ok := errors.AsType[*diag.Error](problem); ok {
			for _, frame := range placed.Traceback {
				fmt.Fprintln(a.stderr, "    "+diag.Printable(frame))
			}
		}
	}
}
