"""The few words whose meaning the arithmetic needs. Everything else about wording is learned."""

from tabverify.reasoner.terms import terms


def _set(words: str) -> frozenset[str]:
    return frozenset(terms(words))


# Signs. A loss of 5 is an income of -5, and an outlay is spoken of by its size however it is printed.
SPENDING = _set("burned used consumed drain")  # these turn an outflow's sign, but make no income a loss
LOSS = SPENDING | _set("loss losses lost deficit outflow shortfall negative minus red hole")
PROFIT = _set("income profit earnings gain surplus inflow provided generated")
GAIN = PROFIT | _set("benefit eps ebit ebitda result return margin change growth flow from")
PROFITABILITY = _set("profit profitable unprofitable lossmaking loss black red")
PROFIT_LINES = _set("profit income loss earnings ebit ebitda eps margin result return pnl")
# A figure that is only a sign: "a loss", "profitable", "in the black".
SIGNED = (
    LOSS | GAIN | PROFITABILITY | _set("positive freezing even up down grew fell some something occurred")
)
OUTLAY = _set(
    "expense cost expenditure capex paid payment purchase repurchase buyback spent spending repayment repaid "
    "acquisition dividend treasury depreciation amortization allowance charge provision impairment less "
    "withdrawal refund discount disposal outlay"
)

ERRORS = _set(
    "error err latency perplexity ppl wer cer ter eer fid mae mse rmse mape nll ece aic bic fpr fnr"
)
LOWER_IS_BETTER = ERRORS | _set(
    "loss lost conceded against allowed delay time duration wait cost price fee expense rank ranking "
    "pace position npl delinquency default poverty crime waste readmission bounce leverage "
    "pos place seed mortality death defect failure fault churn attrition unemployment debt risk complaint "
    "emission downtime pain toxicity runtime overhead deviation injury accident incident ga era "
    "lpips fdr hallucination regret"
)
COST_RATIOS = _set(
    "efficiency combined operating conversion"
)  # costs over income, though they do not sound it
HIGHER_IS_BETTER = _set("accuracy throughput speed uptime life survival savings reduction")
SLOW = _set("slower slowest")
SPEED = SLOW | _set("faster fastest quicker quickest sooner soonest")
TIME_UNITS = frozenset({"ms", "s", "min", "µs", "ns"})
STANDINGS = _set("rank ranking position pos place")

YES = _set("yes y true x included available supported present required passed pass") | {
    "✓",
    "√",
    "✔",
    "✅",
    "●",
    "+",
}
NO = _set("no n false none not never unavailable absent unsupported excluded fail") | {
    "✗",
    "✘",
    "❌",
    "×",
    "○",
}
NOTHING = _set("no never none nothing zero nil free nobody without any")
DENIALS = _set("not non without excluding")
NEGATORS = _set("not no never t without cannot neither nor lack fail false untrue")
# A negation before one of these denies the whole claim; after it, the property of each item.
QUANTIFYING = _set(
    "all every each both always everyone everything only sole alone most majority consistently"
)

# A side that needs no label: the total, the rest, or the period before.
WHOLE = _set(
    "all the total whole overall entire company group other others rest any every a year quarter month "
    "period prior previous last earlier ago before preceding yoy y over on "
    "baseline competitor rival peer existing work model method approach system"
)
JOINING = _set("and or nor plus well both versus vs together along")
TOGETHER = _set("combined together sum collectively jointly plus")
RANGING = _set("range vary span")
COUNTING = _set("number count many fewer fewest")
SPREAD = _set("sd deviation se sem variability")
LOWER_END, UPPER_END = _set("lower"), _set("upper")
CENTRE = _set("mean average median")
LIMIT = _set("bound limit end")
SIGNIFICANT = _set("significant significance significantly")
P_VALUES = _set("p sig significance")
PRONOUNS = _set("it its they their them this that these those our we i my me you your he she his her")
# Beside a name that the table has, these add nothing to it: "year-end 2024", "the placebo arm".
FILLERS = _set(
    "full year end ended group arm level figure segment division category line item overall row column"
)
PERIODS = _set("year quarter month period week day season half annual time fiscal")
RISES = _set("grow growth rise increase gain expand climb jump improve")
FALLS = _set("fall drop decline decrease shrink contract")
MORE_OR_LESS = _set(
    "more most less least fewer fewest higher highest lower lowest larger largest smaller smallest"
)
MORE_OR_LESS |= RISES | FALLS
_GRADED = ("high", "low", "larg", "small", "bigg", "great", "few", "strong", "weak", "lat", "earli")
PLAIN_GRADES = frozenset(
    {"better", "other", "rather", *(root + end for root in _GRADED for end in ("er", "est"))}
)
CHANGES = _set("growth change return yoy increase decrease reduction gain variance delta inflation")
COMPARING = _set("than outpace outstrip exceed lag trail")
LESSER = _set("slower slowly less smaller weaker lower lag trail")
RELATIVE = _set(
    "faster slower slowly quickly rapidly rate pace outpace percent proportionally relative growth"
)
# Within each set, a label with one word is never a paraphrase of a label with another.
CONTRASTS = tuple(
    map(_set, ("net gross operating", "basic diluted", "home away", "import export", "systolic diastolic"))
)
SINCE = _set("since from after")
YEARLY = _set("year yoy annual y yearly")
EARLIER = _set("prior previous last before baseline pre initial opening beginning start old original")
LATER = _set("current this after post final closing ending end new latest")
