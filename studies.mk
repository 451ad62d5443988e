# The studies of how firm the verdicts are, and of the other methods. Each leaves its summary in results/NAME/.

BASELINE ?= results/paper
VARIANTS := release8 unfiltered inner-cv originals
FOUR := --method robust --method bagging --method boosting --method randomization

.PHONY: studies seeds $(VARIANTS) fetch-originals false-alarms disagreements
.PHONY: freund-schapire interpretations noise-diversity
.PHONY: refinements catalogue active robust noise-kinds

# $(call summarize,TABLE,OPTIONS,SUFFIX): store a table of this target's run, and print it.
define summarize
$(C45ENS) table $(1) --results results/$@ $(2) --format markdown > results/$@/tables/$(1)$(3).md
@$(C45ENS) table $(1) --results results/$@ $(2)
endef

studies: seeds $(VARIANTS)

seeds: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,spread)
	$(call summarize,published)
	$(C45ENS) table repeats --results results/$@ --noise 0 --format csv > c45ens/report/paper/seeds.csv

$(VARIANTS): $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,versus,--baseline $(BASELINE))
	$(call summarize,versus-wins,--baseline $(BASELINE))

originals: fetch-originals

# Downloads from UCI, or from the mirror that C45ENS_MIRROR names.
fetch-originals: $(READY)
	$(C45ENS) data fetch

false-alarms: $(READY)
	$(BIN)/python -m studies.false_alarms
	$(BIN)/python -m studies.false_alarms --kind weighted --trials 800 --seed 1
	$(BIN)/python -m studies.copies

disagreements: $(READY)
	$(BIN)/python -m studies.disagreements

freund-schapire: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,published)
	$(C45ENS) plot published --results results/$@ --output results/$@/figures/published.png

# The first step borrows the naive tree of the tests.
interpretations: $(READY) $(DEV)
	$(BIN)/python -m studies.naive_check
	$(BIN)/python -m studies.interpretations

noise-diversity: $(READY)
	$(BIN)/python -m studies.noise_diversity

refinements catalogue: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,ranks)

active: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,ranks)
	$(C45ENS) plot labels --results results/$@ --output results/$@/figures/labels.png

robust: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,ranks)
	$(call summarize,ranks,$(FOUR),-of-four)

noise-kinds: $(READY)
	$(C45ENS) run configs/$@.yaml --out results/$@
	$(call summarize,ranks,--noise-kind uniform,-uniform)
	$(call summarize,ranks,--noise-kind flip,-flip)
	$(call summarize,ranks,--noise-kind boundary,-boundary)
