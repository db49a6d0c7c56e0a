//go:build unix

package script

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"
)

// The test runs itself as the program to kill. A pipe ends only when all who hold it have.
func TestKillingTheProgramEndsTheScriptAndItsChildren(t *testing.T) {
	const role = "DRIFTPRESS_TEST_VICTIM"
	if os.Getenv(role) != "" {
		script := exec.CommandContext(t.Context(), "/bin/sh", "-c", "sleep 0.2; sleep 20 & echo ready; wait")
		script.Stdout = os.Stdout
		t.Fatal(runFamily(script))
	}
	t.Parallel()
	program := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	program.Env = append(os.Environ(), role+"=1")
	output, _ := program.StdoutPipe()
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	if line, err := bufio.NewReader(output).ReadString('\n'); line != "ready\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	_ = program.Process.Kill()
	late := time.AfterFunc(10*time.Second, func() { output.Close() })
	defer late.Stop()
	if _, err := io.Copy(io.Discard, output); err != nil {
		t.Error("the script or its child still runs")
	}
	_ = program.Wait()
}
