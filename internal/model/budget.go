package model

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"github.com/ollama/ollama/api"

	"ahem/internal/config"
)

// budgetFor steps up with the tokens read in a second. The top step leaves room in Ollama's smallest default window,
// 4,096 tokens, for a prompt's fixed part and the reply.
func budgetFor(tokensPerSecond int) int {
	switch {
	case tokensPerSecond < 150:
		return 1200
	case tokensPerSecond < 500:
		return 2400
	case tokensPerSecond < 1500:
		return 4500
	}
	return 7000
}

// Budget assumes a CPU until a speed has been measured.
func (o *Ollama) Budget() int {
	text, _ := os.ReadFile(o.speedFile())
	speed, _ := strconv.Atoi(string(text))
	return budgetFor(speed)
}

func (o *Ollama) speedFile() string {
	sum := sha256.Sum256(fmt.Append(nil, o.Address, o.config.Model))
	return filepath.Join(o.config.Paths.Cache, fmt.Sprintf("speed-%x", sum[:4]))
}

// noteSpeed keeps the reading speed, if this reply tells it. The count includes cached tokens, so it takes a server
// that reports those, or a model that was just loaded and had none.
func (o *Ollama) noteSpeed(metrics api.Metrics) {
	read := metrics.PromptEvalCount
	if metrics.PromptEvalCachedCount != nil {
		read -= *metrics.PromptEvalCachedCount
	} else if metrics.LoadDuration < time.Second {
		return
	}
	if read >= 50 && metrics.PromptEvalDuration > 0 {
		speed := int(float64(read) / metrics.PromptEvalDuration.Seconds())
		// Without the file the next budget is merely the smallest.
		_ = config.WritePrivate(o.speedFile(), []byte(strconv.Itoa(speed)))
	}
}
