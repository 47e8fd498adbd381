package analysis

import (
	"math"

	"onoff/datasets"
	"onoff/experiments/learn"
	"onoff/experiments/offline"
	"onoff/experiments/session"
	"onoff/experiments/stream"
	"onoff/figures/results"
)

// WeightedMean stands in the column "to" of cross_prediction for all programs together.
const WeightedMean = "weighted mean"

// contestMarks are Table IV's marks for worse, equivalent and better.
var contestMarks = [...]string{"W", "0", "B"}

// CrossValidation returns one past session's rows of the tables classifiers,
// wilcoxon, infogain and splits. Second is another session on the same
// program, or nil.
func CrossValidation(p *offline.Program, second *datasets.Log, settings offline.Settings, splits stream.Key) (results.Set, error) {
	validation, err := p.Validation()
	if err != nil {
		return nil, err
	}
	classifiers, err := classifierRows(p, validation, second, settings, splits)
	if err != nil {
		return nil, err
	}
	name, features := p.Log.Name, string(settings.Features)
	wilcoxon := sessionTable("wilcoxon", results.Text("a"), results.Text("b"),
		results.PValue("p"), results.PValue("p_corrected_t"), results.Text("result"))
	raw := sessionTable("splits", results.Text("learner"), results.Int("split"),
		results.Int("tp"), results.Int("fn"), results.Int("fp"), results.Int("tn"))
	for a, learner := range settings.Learners {
		for b, other := range settings.Learners {
			if a != b {
				c := validation.Compare(a, b)
				wilcoxon.Row().Text(name).Text(features).Text(learner).Text(other).
					Real(c.Wilcoxon).Real(c.CorrectedT).Text(contestMarks[c.Outcome+1])
			}
		}
		for split, c := range validation.Splits[a] {
			raw.Row().Text(name).Text(features).Text(learner).Int(split + 1).Int(c.TP).Int(c.FN).Int(c.FP).Int(c.TN)
		}
	}
	gains := sessionTable("infogain_by_subject", results.Text("metric"), results.Real("gain", 4))
	for metric, gain := range learn.InfoGain(p.Features()) {
		gains.Row().Text(name).Text(features).Text(session.MetricNames[metric]).Real(gain)
	}
	return results.Set{classifiers, wilcoxon, gains, raw}, nil
}

func sessionTable(name string, columns ...results.Column) *results.Table {
	return results.New(name, append([]results.Column{results.Text("subject"), results.Text("features")}, columns...)...)
}

func classifierRows(p *offline.Program, v *offline.Validation, second *datasets.Log, settings offline.Settings, splits stream.Key) (*results.Table, error) {
	t := sessionTable("classifiers", results.Text("learner"),
		results.Real("pd", 1), results.Real("pf", 1), results.Real("balance", 1),
		results.Real("pass_pd", 1), results.Real("pass_pf", 1),
		results.Int("executions"), results.Int("failures"), results.Int("undefined_splits"),
		results.Real("test_number_balance", 1), results.Real("second_session_balance", 1))
	baseline, err := offline.TestNumberBalance(p, splits)
	if err != nil {
		return nil, err
	}
	for i, learner := range settings.Learners {
		onSecond := math.NaN()
		if second != nil {
			if onSecond, err = p.Predict(learner, second); err != nil {
				return nil, err
			}
		}
		mean := learn.Summarise(v.Splits[i])
		t.Row().Text(p.Log.Name).Text(string(settings.Features)).Text(learner).
			Real(mean.PD).Real(mean.PF).Real(mean.Balance).Real(100 - mean.PF).Real(100 - mean.PD).
			Int(len(p.Log.Executions)).Int(failures(p.Log)).Int(max(mean.UndefinedPD, mean.UndefinedPF)).
			Real(baseline).Real(onSecond)
	}
	return t, nil
}

func failures(log *datasets.Log) (n int) {
	for _, e := range log.Executions {
		if e.Failed {
			n++
		}
	}
	return n
}

// CrossPrediction returns a target's rows of the table cross_prediction: each
// program of its history predicting each other.
func CrossPrediction(target string, history []*offline.Program, settings offline.Settings) (results.Set, error) {
	t := sessionTable("cross_prediction", results.Text("from"), results.Text("to"), results.Text("learner"), results.Real("balance", 1))
	for from, program := range history {
		for _, learner := range settings.Learners {
			balances, mean, err := offline.CrossPredict(history, from, learner)
			if err != nil {
				return nil, err
			}
			add := func(to string, balance float64) {
				t.Row().Text(target).Text(string(settings.Features)).Text(program.Log.Name).Text(to).Text(learner).Real(balance)
			}
			for to, other := range history {
				if to != from {
					add(other.Log.Name, balances[to])
				}
			}
			add(WeightedMean, mean)
		}
	}
	return results.Set{t}, nil
}
