package main

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"log/slog"
	"runtime"

	"github.com/spf13/cobra"
	"golang.org/x/sync/semaphore"

	"memoryguard/internal/app/config"
	"memoryguard/internal/memory/assess"
	"memoryguard/internal/model/llm"
	"memoryguard/internal/text/corpus"
	"memoryguard/scoring"
)

// scoreEach goes on past a text that cannot be read, reports it, and fails at the end. Results come in the order of the texts.
func scoreEach(cmd *cobra.Command, configPath string, texts iter.Seq2[corpus.Text, error], use func(corpus.Text, scoring.Result) error) error {
	settings, err := config.Load(configPath)
	if err != nil {
		return err
	}
	judge := assess.NewJudge(llm.New(settings.LLM), settings.Judge, slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil)))
	const maxReports = 20
	scored, skipped, failed := 0, 0, 0
	for job := range startScoring(cmd.Context(), settings, judge, texts) {
		err := job.err
		if err == nil {
			scored++
			err = use(job.text, <-job.result)
		}
		if errors.Is(err, corpus.ErrNotText) {
			skipped++
		} else if err != nil {
			failed++
		}
		if err != nil && skipped+failed <= maxReports {
			row(cmd.ErrOrStderr(), err)
		}
	}
	if failed > 0 || skipped > 0 && scored == 0 {
		return fmt.Errorf("%d could not be scored", failed+skipped)
	}
	return cmd.Context().Err()
}

// scoringJob is a text whose result is on its way, or why it could not be read.
type scoringJob struct {
	text   corpus.Text
	err    error
	result chan scoring.Result
}

// startScoring scores on every core, a bounded way ahead of its reader. The judge is asked about one text at a time.
func startScoring(ctx context.Context, settings config.Config, judge *assess.Judge, texts iter.Seq2[corpus.Text, error]) <-chan scoringJob {
	const textsAhead = 64
	jobs := make(chan scoringJob, textsAhead)
	// Bytes are bounded too, so that many large texts take no more memory than one.
	room := semaphore.NewWeighted(scoring.MaxBytes)
	work := make(chan func(), textsAhead)
	for range runtime.GOMAXPROCS(0) {
		go func() {
			for score := range work {
				score()
			}
		}()
	}
	go func() {
		defer close(jobs)
		defer close(work)
		texts(func(text corpus.Text, err error) bool {
			if ctx.Err() != nil {
				return false
			}
			job := scoringJob{text, err, make(chan scoring.Result, 1)}
			if err == nil {
				input := text.Input(settings.Trust)
				size := int64(min(input.Size(), scoring.MaxBytes))
				if room.Acquire(ctx, size) != nil {
					return false
				}
				known := scoring.Knowledge{Judge: judge.Opinion(ctx, input)}
				work <- func() {
					defer room.Release(size)
					job.result <- settings.Scoring.Score(input, known)
				}
			}
			jobs <- job
			return true
		})
	}()
	return jobs
}
