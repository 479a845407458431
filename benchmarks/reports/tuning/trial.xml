<?xml version="1.0" encoding="UTF-8"?>
<article><front><article-meta><title-group><article-title>Velorant for chronic migraine: a randomised trial</article-title></title-group>
<abstract><p>⟦We randomised 612 adults at 31 sites.⟧ ⟦Monthly migraine days fell by 5.8 with velorant and by 3.1 with placebo.⟧ ⟪Nausea occurred in 18.4% of patients on velorant.⟫</p></abstract></article-meta></front>
<body>
<sec><title>Participants</title>
<p>⟦Of 840 people screened, 228 were excluded, most often for medication overuse <xref ref-type="bibr" rid="b4">4</xref>.⟧ ⟦The mean age was 41.2 years in the velorant group and 42.0 years in the placebo group (<xref ref-type="table" rid="t1">Table 1</xref>).⟧ ⟦Women made up 84.0% of the velorant group.⟧ ⟪In the placebo group, 96 patients had aura.⟫ ⟦Mean BMI was similar in the two groups (26.4 vs. 26.9).⟧ ⟪Prior preventive treatment was more common with placebo than with velorant.⟫ ⟦Disease duration averaged 17.5 years among patients given velorant.⟧ ⟪It was 19.1 years with placebo.⟫</p>
<table-wrap id="t1"><label>Table 1</label><caption><p>Baseline characteristics</p></caption>
<table><thead><tr><th>Characteristic</th><th>Velorant (n = 306)</th><th>Placebo (n = 306)</th></tr></thead><tbody>
<tr><td>Age, years, mean (SD)</td><td>41.2 (11.3)</td><td>42.0 (10.8)</td></tr>
<tr><td>Women, n (%)</td><td>257 (84.0)</td><td>251 (82.0)</td></tr>
<tr><td>BMI, mean (SD)</td><td>26.4 (4.9)</td><td>26.9 (5.2)</td></tr>
<tr><td>Aura, n (%)</td><td>92 (30.1)</td><td>86 (28.1)</td></tr>
<tr><td>Prior preventive treatment, n (%)</td><td>199 (65.0)</td><td>184 (60.1)</td></tr>
<tr><td>Disease duration, years, mean (SD)</td><td>17.5 (9.0)</td><td>18.1 (9.6)</td></tr>
</tbody></table></table-wrap></sec>
<sec><title>Efficacy</title>
<p>⟦The responder rate at week 12 was 47.1% with velorant, compared with 26.5% with placebo.⟧ ⟪The difference in responder rate was 24.6 percentage points.⟫ ⟦Acute medication days were reduced by 4.2 in the velorant group.⟧ ⟪The reduction in disability score was 9.4 points with placebo.⟫ ⟦An earlier phase 2 study found a responder rate of 39% at a lower dose.⟧ ⟦Among patients older than 50, the responder rate with velorant was 44%.⟧</p>
<table-wrap id="t2"><label>Table 2</label><caption><p>Outcomes at week 12</p></caption>
<table><thead><tr><th>Outcome</th><th>Velorant</th><th>Placebo</th><th>P value</th></tr></thead><tbody>
<tr><td>Reduction in monthly migraine days</td><td>5.8</td><td>3.1</td><td>&lt;0.001</td></tr>
<tr><td>Responder rate (%)</td><td>47.1</td><td>26.5</td><td>&lt;0.001</td></tr>
<tr><td>Reduction in acute medication days</td><td>4.2</td><td>2.0</td><td>0.002</td></tr>
<tr><td>Reduction in disability score</td><td>9.4</td><td>5.6</td><td>0.01</td></tr>
</tbody></table></table-wrap></sec>
<sec><title>Safety</title>
<p>⟦Nausea was the most frequent adverse event with velorant, affecting 44 patients.⟧ ⟦Constipation was reported by 9.2% of the velorant group and 2.9% of the placebo group.⟧ ⟪Fatigue was twice as common with velorant as with placebo.⟫ ⟦Dizziness was less frequent with velorant than with placebo.⟧ ⟪Insomnia affected 21 patients on velorant.⟫ ⟦Most cases of nausea resolved within 2 weeks.⟧ ⟪No patient in the placebo group had a rash.⟫ ⟦Rash occurred in 6 velorant patients (2.0%).⟧ ⟦Two patients stopped velorant because of constipation.⟧ ⟦No deaths occurred.⟧</p>
<table-wrap id="t3"><label>Table 3</label><caption><p>Adverse events, n (%)</p></caption>
<table><thead><tr><th>Adverse event</th><th>Velorant</th><th>Placebo</th></tr></thead><tbody>
<tr><td>Nausea</td><td>44 (14.4)</td><td>19 (6.2)</td></tr>
<tr><td>Constipation</td><td>28 (9.2)</td><td>9 (2.9)</td></tr>
<tr><td>Fatigue</td><td>22 (7.2)</td><td>18 (5.9)</td></tr>
<tr><td>Dizziness</td><td>11 (3.6)</td><td>14 (4.6)</td></tr>
<tr><td>Insomnia</td><td>12 (3.9)</td><td>10 (3.3)</td></tr>
<tr><td>Rash</td><td>6 (2.0)</td><td>4 (1.3)</td></tr>
</tbody></table></table-wrap></sec></body></article>
