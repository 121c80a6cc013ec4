package tmux

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"time"
)

// Deadline is how long to wait for an answer. Only a server that hangs takes so long.
const Deadline = 10 * time.Second

// Command is a tmux command and its arguments, each taken as it is.
type Command []string

// Run runs commands as one atomic call and returns what they print. It stops at the first that fails.
func (s Server) Run(ctx context.Context, commands ...Command) (string, error) {
	return s.call(ctx, commands, (*exec.Cmd).Output)
}

// Tries is how often something is asked that tmux cuts short.
const Tries = 5

// Query is Run for commands that print rows and are safe to repeat. It asks again if a row is cut short.
func (s Server) Query(ctx context.Context, commands ...Command) (string, error) {
	for range Tries {
		printed, err := s.Run(ctx, commands...)
		if !cutOff(printed) {
			return printed, err
		}
		if err != nil {
			return "", err
		}
	}
	return "", ErrCutOff
}

// Exec is Run for commands that print nothing.
func (s Server) Exec(ctx context.Context, commands ...Command) error {
	_, err := s.Run(ctx, commands...)
	return err
}

var sourceStdin = Command{"source-file", "-"}

// Source runs the text of a config file, of any size, and goes on past lines that fail. An empty one costs no run of tmux.
func (s Server) Source(ctx context.Context, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	return s.RunWith(ctx, text, sourceStdin)
}

// RunWith is Run for commands of which one reads "-".
func (s Server) RunWith(ctx context.Context, stdin string, commands ...Command) (string, error) {
	return s.call(ctx, commands, func(client *exec.Cmd) ([]byte, error) {
		client.Stdin = strings.NewReader(stdin)
		return client.Output()
	})
}

// ExecEach is Source for commands that print nothing, one a line.
func (s Server) ExecEach(ctx context.Context, commands []Command) error {
	_, err := s.AskEach(ctx, commands)
	return err
}

// AskEach is Source for commands, one a line, and returns what each prints.
func (s Server) AskEach(ctx context.Context, commands []Command) ([]string, error) {
	var lines [][]Command
	for _, command := range commands {
		lines = append(lines, []Command{printEnd}, []Command{command})
	}
	printed, err := s.Source(ctx, script(lines))
	return strings.Split(printed, answerEnd)[1:], err
}

var (
	answerEnd = "<" + Nonce + ".\n"
	printEnd  = Command{"display-message", "-p", strings.TrimSpace(answerEnd)}
)

// QueryThenWrite runs a query, gives its answer to write, runs the lines that this returns, and returns what those print.
// It is one client, which takes the lines from its standard input. sent, if set, is called once it has them.
// write never sees an answer that is cut short: the query is then run again.
func (s Server) QueryThenWrite(ctx context.Context, query []Command, write func(answer string) [][]Command, sent func()) (string, error) {
	for range Tries {
		printed, err := s.call(ctx, append(query, printEnd, sourceStdin), converse(ctx, write, sent))
		if !errors.Is(err, ErrCutOff) {
			return printed, err
		}
	}
	return "", ErrCutOff
}

// converse returns the way to drive a client for one try of QueryThenWrite.
func converse(ctx context.Context, write func(answer string) [][]Command, sent func()) func(*exec.Cmd) ([]byte, error) {
	return func(client *exec.Cmd) ([]byte, error) {
		stdin, inErr := client.StdinPipe()
		stdout, outErr := client.StdoutPipe()
		if err := errors.Join(inErr, outErr, client.Start()); err != nil {
			return nil, err
		}
		defer context.AfterFunc(ctx, func() { _ = stdout.Close() })()
		defer stdin.Close() // also if write panics
		reader := bufio.NewReader(stdout)
		answer, ended := readAnswer(reader)
		if ended && cutOff(answer) {
			_ = stdin.Close()
			_ = client.Wait()
			return nil, ErrCutOff
		}
		if ended {
			_, _ = io.WriteString(stdin, script(write(answer))) // if this fails, so does the client
			_ = stdin.Close()
			if sent != nil {
				sent()
			}
		}
		printed, _ := io.ReadAll(reader)
		return printed, client.Wait()
	}
}

func readAnswer(reader *bufio.Reader) (string, bool) {
	var answer strings.Builder
	for {
		text, err := reader.ReadString('\n')
		if err != nil || text == answerEnd {
			return answer.String(), err == nil
		}
		answer.WriteString(text)
	}
}

// call has drive run a client with these commands.
func (s Server) call(ctx context.Context, commands []Command, drive func(*exec.Cmd) ([]byte, error)) (string, error) {
	var stderr bytes.Buffer
	client := exec.CommandContext(ctx, s.program(), s.arguments(commands)...)
	client.Args[0] = "tmux" // the server's own program may be known only by a path in /proc
	// The client lends its streams to the server, so a hung server keeps them open after the client is killed.
	client.Stderr, client.WaitDelay = &stderr, 100*time.Millisecond
	printed, err := drive(client)
	complaint, _, _ := strings.Cut(stderr.String(), "\n")
	return string(printed), failure(ctx, err, complaint)
}

// program returns the server's own program, which is sure to speak its protocol, for as long as we can run that.
// A path in /proc ends with the server, and a sandbox may hide it.
func (s Server) program() string {
	if _, err := exec.LookPath(s.Program); err != nil {
		return "tmux"
	}
	return s.Program
}

func (s Server) arguments(commands []Command) []string {
	args := []string{"-u"} // with no UTF-8 locale, tmux would print "_" for all but ASCII
	if s.Socket != "" {
		args = append(args, "-S", s.Socket)
	}
	for i, command := range commands {
		if i > 0 {
			args = endCommand(args)
		}
		for _, arg := range command {
			if rest, ends := strings.CutSuffix(arg, ";"); ends {
				arg = rest + `\;` // a bare ";" at the end of an argument would end the command
			}
			args = append(args, arg)
		}
	}
	return args
}

// endCommand joins a ";" to the last argument, because tmux 3.3 never frees one that stands alone.
// It must stand alone where joining would drop the argument, or change what an escape means.
func endCommand(args []string) []string {
	last := args[len(args)-1]
	if last == "" || strings.HasSuffix(last, `\`) || strings.HasSuffix(last, ";") {
		return append(args, ";")
	}
	return append(args[:len(args)-1], last+";")
}
