<?xml version="1.0" encoding="UTF-8"?>
<article><front><article-meta><title-group><article-title>Amphibians in restored wetlands</article-title></title-group></article-meta></front>
<body><sec><title>Sites</title>
<p>⟦We surveyed five wetlands on 12 nights each spring.⟧ ⟦Long Fen is the largest site, covering 46.0 ha (<xref ref-type="table" rid="a">Table 1</xref>).⟧ ⟪It supports 11 species.⟫ ⟦Mill Pond is the deepest, at 2.8 m, and Heath Pool is the most acidic, with a pH of 5.4.⟧ ⟪Nitrate was highest at Otter Marsh.⟫ ⟦Species richness ranged from 3 to 9.⟧ ⟦Reed Hollow had a nitrate concentration of 1.9 mg/L.⟧ ⟪Its pH was 6.2.⟫ ⟦Nitrate above 10 mg/L is known to harm larvae <xref ref-type="bibr" rid="r">7</xref>.⟧ ⟪Otter Marsh is more than three times the area of Reed Hollow.⟫</p>
<table-wrap id="a"><label>Table 1</label><caption><p>Site characteristics</p></caption><table>
<thead><tr><th>Site</th><th>Area (ha)</th><th>Depth (m)</th><th>pH</th><th>Nitrate (mg/L)</th><th>Species</th></tr></thead><tbody>
<tr><td>Long Fen</td><td>46.0</td><td>0.9</td><td>7.1</td><td>1.2</td><td>9</td></tr>
<tr><td>Otter Marsh</td><td>28.5</td><td>0.6</td><td>6.9</td><td>3.4</td><td>7</td></tr>
<tr><td>Reed Hollow</td><td>12.3</td><td>1.4</td><td>7.4</td><td>1.9</td><td>6</td></tr>
<tr><td>Mill Pond</td><td>4.1</td><td>2.8</td><td>7.8</td><td>6.6</td><td>4</td></tr>
<tr><td>Heath Pool</td><td>2.2</td><td>0.7</td><td>5.4</td><td>0.5</td><td>3</td></tr></tbody></table></table-wrap></sec>
<sec><title>Counts</title>
<p>⟦The common frog was the most abundant species in every year.⟧ ⟦In 2021 we counted 1,240 common frogs.⟧ ⟪Smooth newts numbered 455.⟫ ⟦The crested newt increased from 38 individuals in 2021 to 114 in 2023.⟧ ⟦This is a threefold increase.⟧ ⟪Common toad counts rose each year.⟫ ⟦The natterjack declined between 2022 and 2023, probably owing to the dry April.⟧ ⟪The total count reached 2,930 in 2023.⟫ ⟦In 2022, common toads outnumbered smooth newts.⟧ ⟦About 60% of the crested newts were males.⟧ ⟪Common frog numbers grew by 30% from 2022 to 2023.⟫</p>
<table-wrap id="b"><label>Table 2</label><caption><p>Adults counted</p></caption><table>
<thead><tr><th>Species</th><th>2021</th><th>2022</th><th>2023</th></tr></thead><tbody>
<tr><td>Common frog</td><td>1,240</td><td>1,385</td><td>1,560</td></tr><tr><td>Common toad</td><td>610</td><td>572</td><td>648</td></tr>
<tr><td>Smooth newt</td><td>395</td><td>455</td><td>490</td></tr><tr><td>Crested newt</td><td>38</td><td>71</td><td>114</td></tr>
<tr><td>Natterjack</td><td>22</td><td>35</td><td>27</td></tr><tr><td>Total</td><td>2,305</td><td>2,518</td><td>2,839</td></tr></tbody></table></table-wrap></sec>
<sec><title>Larval survival</title>
<p>⟦Survival was 62% in fenced enclosures, compared with 34% in open water (Table 3).⟧ ⟪Larvae in shaded enclosures took 58 days to reach metamorphosis.⟫ ⟦Mass at metamorphosis was greatest in the planted treatment, at 0.71 g.⟧ ⟪Survival in the planted treatment was 15 percentage points higher than in open water.⟫ ⟦Each enclosure held 50 larvae.⟧ ⟦Shaded enclosures had lower survival than fenced ones.⟧ ⟦Open-water larvae weighed 0.52 g.⟧</p>
<table-wrap id="c"><label>Table 3</label><caption><p>Enclosure experiment</p></caption><table>
<thead><tr><th>Treatment</th><th>Survival (%)</th><th>Days to metamorphosis</th><th>Mass (g)</th></tr></thead><tbody>
<tr><td>Open water</td><td>34</td><td>61</td><td>0.52</td></tr><tr><td>Fenced</td><td>62</td><td>63</td><td>0.58</td></tr>
<tr><td>Shaded</td><td>41</td><td>74</td><td>0.60</td></tr><tr><td>Planted</td><td>55</td><td>58</td><td>0.71</td></tr></tbody></table></table-wrap></sec></body></article>
