package config

import (
	"errors"
	"time"

	"memoryguard/internal/memory/assess"
	"memoryguard/internal/model/embeddings"
	"memoryguard/internal/model/llm"
	"memoryguard/scoring"
)

// Scan configures the scanner and the models.
type Scan struct {
	LLM        llm.Config         `yaml:"llm"`
	Embeddings embeddings.Config  `yaml:"embeddings"`
	Scoring    scoring.Config     `yaml:"scoring"`
	Judge      assess.JudgeConfig `yaml:"judge"`
}

func defaultScan() Scan {
	return Scan{
		LLM:        llm.Config{Timeout: time.Minute},
		Embeddings: embeddings.DefaultConfig(),
		Scoring:    scoring.DefaultConfig(),
		Judge:      assess.JudgeConfig{Timeout: 5 * time.Second, MaxTrust: 0.5},
	}
}

func (s Scan) validate() error {
	problems := []error{s.LLM.Validate(), s.Embeddings.Validate(), s.Scoring.Validate()}
	if s.Judge.Enabled && s.LLM.URL == "" {
		problems = append(problems, errors.New("judge.enabled needs a model; set MEMORYGUARD_LLM_URL and MEMORYGUARD_LLM_MODEL"))
	}
	if s.Judge.Timeout <= 0 || !(s.Judge.MaxTrust >= 0 && s.Judge.MaxTrust <= 1) {
		problems = append(problems, errors.New("judge.timeout must be positive, and judge.max_trust from 0 to 1"))
	}
	return errors.Join(problems...)
}
