package numerals

import (
	"cmp"
	"strings"
	"testing"
)

func (s Settings) read(text string) string { return s.Quantities(s.Plain(text)) }

// checkTyped takes "" for a text that must stay as Plain leaves it.
func checkTyped(t *testing.T, cases map[string]string) {
	t.Helper()
	for text, want := range cases {
		if got, want := Typed.read(text), cmp.Or(want, Published.Plain(text)); got != want {
			t.Errorf("%s\n gives %s\n  want %s", text, got, want)
		}
	}
}

func TestSpacesInsideNumbers(t *testing.T) {
	checkTyped(t, map[string]string{
		"5 1 / 4 feet, 2 / 3 of it":                    "5(1/4) feet, (2/3) of it",
		"3 ( 1 / 4 ) + 6 (3/4)":                        "3(1/4) + 6(3/4)",
		"$65 000, $ 12 , 500, 450\u202f000, 5 650 120": "$65000, $ 12500, 450000, 5650120",
		"$20, 000 or 8 000.5":                          "$20000 or 8000.5",

		"3 ÷ 4, 8 / 2, 1 + 3 / 4, 1 / 2 / 2026, 5 (3/2), 0.5 (1/2)": "",
		"2 500 ml, 100 , 200 , 300, 100 200 300, $20, 100 people":   "",
		"求2 / 6的商": "",
	})
}

func TestChineseNumeralsBesideDigits(t *testing.T) {
	checkTyped(t, map[string]string{
		"两箱梨，每箱重15千克，一共多少千克？":    "2箱梨，每箱重15千克，一共多少千克？",
		"有12个桃，吃了三个，又吃了一个，送出两个。": "有12个桃，吃了3个，又吃了1个，送出2个。",
		"甲有5元，乙是甲的两倍，丙是乙的三倍":     "甲有5元，乙是甲的2倍，丙是乙的3倍",
		"4天走二十五千米，定期三年，每周五天":     "4天走25千米，定期3年，每周5天",
		"八的3倍加七，再减一百零五是多少":       "8的3倍加7，再减105是多少",
		"120页看了一半，剩下一半":          "120页看了(1/2)，剩下(1/2)",
		"6人用两个半小时、一年半、3斤半和半小时":   "6人用2.5小时、1.5年、3.5斤和0.5小时",
		"7又1/2米，二又三分之一米":         "7(1/2)米，2(1/3)米",
		"有三万元，用去5000元":           "有30000元，用去5000元",
		"有三亿元，用去2亿元":             "有3亿元，用去2亿元",
		"一亿二千万人的3倍":              "120000000人的3倍",
		"十三亿零五十万二千零六的一半":         "1300502006的(1/2)",
		"三亿零八十人":                 "300000080人",
		"一亿二千万比八千万除以三多多少":        "120000000比80000000除以3多多少",
		"有三万元，用去2万元，剩多少万元":       "有3万元，用去2万元，剩多少万元",

		"甲乙两地相距300千米，两车第一天一共行了80千米": "",
		"一支笔3元，买一支笔和一个本子":           "",
		"有两箱梨，第一箱8千克，第二箱9千克":        "",
		"两个数的和是8，师徒二人":              "",
		"四年级五年二班在十二月画3个三角形，十分高兴":    "",
		"“十一”买5套《十万个为什么》，七八个零件":     "",
		"半径3米，上半月，另一半，两个半圆，一个半导体":   "",
	})
}

func TestNamesAndUnitsAreNoQuantities(t *testing.T) {
	checkTyped(t, map[string]string{
		"张三的苹果有12个，李四的有5个，王五和赵六有2个": "",
		"三组有12人，四组有15人":             "",
		"正方形四周栽树12棵，每棵5元":           "",
		"星期三天气好，5人去五台山":             "",
		"3 dozen eggs at $2/dozen":  "",
		"5 hundred dollar bills":    "",
		"paid $5 100 times":         "",
		"ran 5k past 4K monitors":   "",
		"has 30 and half are girls": "has 30 and (1/2) are girls",
		"一支笔3元5角，一块橡皮8角，一共多少钱":      "一支笔3.5元，一块橡皮0.8元，一共多少钱",
		"分成三组，每组12人，练了四周，每周5次":      "分成3组，每组12人，练了4周，每周5次",
	})
}

func TestChineseAmounts(t *testing.T) {
	checkTyped(t, map[string]string{
		"打8折，8.5折，85折，增产2成，3成5": "打80%折，85%折，85%折，增产20%成，35%成",
		"3元5角，一元两角二分，四块五，买4支":   "3.5元，1.22元，4.5元，买4支",
		"一支8角，4支多少元":            "一支0.8元，4支多少元",
		"有3万元，用去5千元和200元":       "有30000元，用去5000元和200元",

		"绳子3折后量井，余4米":        "",
		"3元5角是多少角":           "",
		"10元3个，2成人，一块0.5亩的地": "",
		"去年3万元，今年5万元，走3千米":   "",
	})
}

func TestSigns(t *testing.T) {
	checkTyped(t, map[string]string{
		"-4, then −2.5%, (-1/2), (-3) and 2*-3":    "−4, then −2.5%, −(1/2), −3 and 2*−3",
		"It is minus 4, negative two, and was - 1": "It is −4, −2, and was −1",
		"owes -$5 or $-6, from -8 to -3":           "owes $−5 or $−6, from −8 to −3",
		"5 degrees below zero":                     "−5 degrees",
		"气温是-5度，北京-3℃，零下8度，零下五度，负三":                "气温是−5度，北京−3℃，−8度，−5度，−3",

		"8-5, 8 - 5, 8 -5, (2)-1, x -5, a B-52, 3-5 days, wait--38": "",
		"9 minus 4, her age minus 4":                                "",
		"被减数-5，6倍-1，5度-8℃，胜3场负2场":                                   "",
	})
}

func TestEnglishMultiples(t *testing.T) {
	checkTyped(t, map[string]string{
		"3 dozen, two dozen, 2 and a half dozen":          "36, 24, 30",
		"$1.5k, 20K people, $2M, 2.5 million":             "$1500, 20000 people, $2000000, 2500000",
		"3 hundred thousand, (1/3) million":               "300000, (1000000/3)",
		"she ate half. Half were red, a half hour":        "she ate (1/2). (1/2) were red, (1/2) hour",
		"an hour and a half, 3 and 1/2 cups, 2 thirds":    "1(1/2) hour, 3(1/2) cups, (2/3)",
		"triple that, double Ann's, it doubled, thrice":   "3 times that, 2 times Ann's, it 2 times, 3 times",
		"box 96 into dozens":                              "box 96 into groups of 12",
		"2 dozen at $3 a dozen":                           "2 dozen at $3 per dozen",
		"a dozen and a half, twenty-two dozen and a half": "18, 270",
		"half a million, two million and a half":          "500000, 2500000",
		"two and three quarters miles, 5 and a quarter":   "2(3/4) miles, 5(1/4)",
		"between 2 million and 3 million":                 "between 2000000 and 3000000",

		"$5 and 3 quarters":                         "",
		"3 dozen at $2 per dozen":                   "",
		"2 million or 3 million; how many million?": "",
		"a 5k, the 10K race, 2m, 3km, 5 kg":         "",
		"the first half, in half, 9 half-dollars":   "",
		"a double room, triple cheese":              "",
		"ate 3 and 1/2 of the rest":                 "",
	})
}

func TestNotations(t *testing.T) {
	checkTyped(t, map[string]string{
		"১৭টি, १२.५, ١٧٫٥٪, ۳٬۵۰۰, ๔๒":                          "17টি, 12.5, 17.5%, 3500, 42",
		`$\frac{5}{6}$, 2\dfrac12, 9{,}500, 9\,500, 5\% of \$3`: "$(5/6)$, 2(1/2), 9500, 9500, 5% of $3",
		`2 \times 3 \div 4`: "2 * 3 / 4",
		"1,20,000 or 12,05,300 or 14\u00a0350 or 1'250'000": "120000 or 1205300 or 14350 or 1250000",
		"kostet 1,75 Euro, 3,5 % und 0,125 Liter":           "kostet 1.75 Euro, 3.5% und 0.125 Liter",
		"The rope is 2,5 m long":                            "The rope is 2.5 m long",
		"1.234,56 oder 2.500.000 oder 64.000 Euro":          "1234.56 oder 2500000 oder 64000 Euro",
		"8分の3と8分之5, 4분의 1, 7만 원, 5‰":                        "(3/8)と(5/8), (1/4), 70000 원, 0.5%",
		"12 1/2%, 33 1/3 percent or ½%":                     "0.125, (1/3) or 0.005",
		"千分之五的3倍，两万分之一":                                     "(5/1000)的3倍，(1/20000)",
		"Example 2: Tom has 5":                              "Tom has 5",
		"绳长3/2米":                                            "绳长(3/2)米",
		"\x1b[1;31mTom\x1b[0m has 5":                        "Tom has 5",
		"1. Tom has 5":                                      "Tom has 5",
		"(12) $5 each":                                      "$5 each",
		"3、一辆车5人":                                           "一辆车5人",
		"Problem 7: Tom has 5":                              "Tom has 5",

		"1.5 kg, 1.200, 1.459 euros, 1,2,3 or (2,5)": "",
		"3、5、7的和，求9/3所得的商":                           "",
		"3、四年级有80人":                                  "",
		"(3) + 4":                                    "",
	})
}

func TestTheNumbersOfAListAreDropped(t *testing.T) {
	checkTyped(t, map[string]string{
		"1. Tom has 5. 2. He buys 3 figs. 3. How many?":  "Tom has 5. He buys 3 figs. How many?",
		"1) Tom has 5 figs\n2) He buys 3":                "Tom has 5 figs He buys 3",
		"Facts: (1) Tom has 1. (2) Ann has 2. How many?": "Facts: Tom has 1. Ann has 2. How many?",
		"1. Tom has 5. 2. Ann: 3. How many?":             "Tom has 5. Ann: 3. How many?",
		"（1）小明有5个。（2）他又买3个。":                             "小明有5个。他又买3个。",

		"Tom has 1. Ann has 2. How many?":  "",
		"Tom: 1. Ann: 2. How many?":        "",
		"A pen is Rs. 1. A map is Rs. 2. ": "",
		"(5) apples and 3 pears":           "",
	})
}

func TestDecimalComma(t *testing.T) {
	for text, want := range map[string]string{
		"the 1,200 kg of 1.200 or 64.000, then 2,5": "the 1.200 kg of 1200 or 64000, then 2.5",
		"1.234,567 und 1,2,3 und 2.5":               "1234.567 und 1,2,3 und 2.5",
	} {
		if got := (Typed | DecimalComma).read(text); got != want {
			t.Errorf("%s\n gives %s\n  want %s", text, got, want)
		}
	}
}

func TestADashIsNoSignToAModelWithoutNegativeNumbers(t *testing.T) {
	const text = "apples -5 dollars, it is -4, scored -3, Monday -2 degrees, pears (-1), red -6, figs: -7"
	for settings, want := range map[Settings]string{
		Typed:               "apples −5 dollars, it is −4, scored −3, Monday −2 degrees, pears −1, red −6, figs: −7",
		Typed | NoNegatives: "apples -5 dollars, it is −4, scored −3, Monday −2 degrees, pears −1, red -6, figs: -7",
	} {
		if got := settings.read(text); got != want {
			t.Errorf("got %s\n want %s", got, want)
		}
	}
}

func missed(settings Settings, text string) string {
	var found []string
	for _, miss := range settings.Missed(settings.read(text)) {
		found = append(found, miss.Kind+" "+miss.Quantity)
	}
	return strings.Join(found, "; ")
}

func TestMissed(t *testing.T) {
	for text, want := range map[string]string{
		"5² or 10⁻³ or √9":                "unreadable 5²; unreadable 10⁻³; unreadable √9",
		`2e3 or 1.5E-2 or \frac{x}{2}`:    `unreadable 2e3; unreadable 1.5E-2; unreadable \frac{x}{2}`,
		"of the 20,15 are girls":          "unreadable 20,15",
		"2,5 Liter und 1.5 kg, 25,50,100": "unreadable 2,5; unreadable 25,50,100",
		"Find 3,4 and 5":                  "unreadable 3,4",
		"On May 3,2020 Tom sold 5":        "unreadable 3,2020",
		"Rs 1,25,500.50":                  "unreadable 1,25,500.50",
		`５‰, ²⁄₃, \cfrac{1}{2}`:           `unreadable 5‰; unreadable ²/₃; unreadable \cfrac{1}{2}`,
		"绳长2,5米":                          "unreadable 2,5",
		"7만 5천 원":                         "unreadable 7만 5천",
		"1. 24 pupils":                    "list number 1.",

		"8:30出发，十一点半到，9时15分回":                 "time of day 8:30; time of day 十一点半; time of day 9时15分",
		"from 11:00am to half past 2":         "time of day 11:00am; time of day half past 2",
		"2小时30分走1米35厘米":                       "two Chinese units 2小时30分; two Chinese units 1米35厘米",
		"two hours and 30 minutes, 5ft 3in":   "two English units 2 hours and 30 minutes; two English units 5ft 3in",
		"有1万5千人，2 lakh":                       "scale 1万5千; scale 2 lakh",
		"8.30 am or ten past 9":               "time of day 8.30 am; time of day 10 past 9",
		"a ratio of 1:30 at 8:30":             "time of day 8:30",
		"高1米35，装2升500毫升":                      "two Chinese units 2升500毫升; two Chinese units 1米35",
		"an hour and 5 minutes":               "two English units an hour and 5 minutes",
		"6 feet, 3 inches":                    "two English units 6 feet, 3 inches",
		"2 weeks 3 days":                      "two English units 2 weeks 3 days",
		"2 million 500 thousand":              "scale 2 million 500 thousand",
		"two million 500 thousand":            "scale 2000000 500 thousand",
		"$2B, five sixteenths":                "scale $2B; scale 5 sixteenths",
		"3萬元, 3点5米, 5 grand":                  "scale 3萬; scale 3点5米; scale 5 grand",
		"5 hundred and 20 for 2 hr 30.":       "two English units 2 hr 30; scale 5 hundred and 20",
		"5 grand children, 2 hours 30 people": "",
		"3万五，1亿二千万，3万一千，3万零五十":                "unreadable 3万五; unreadable 1亿二千万; unreadable 3万一千; unreadable 3万零五十",
		"一亿五千人，三亿五千人":                         "unreadable 一亿5000; unreadable 3亿5000; scale 3亿5000",
		"1亿2000万人":                            "scale 1亿2000万",
		"两万5千人，二十五5人，三萬人，兩百人":                 "unreadable 两万5千; unreadable 二十五5; unreadable 兩百; scale 3萬",
		"十一5折，第二十5人，张三5元，3万一年，5万零件":           "",
		"5人带着伍佰元，收叁佰，伍万，拾元，伍十元":               "unreadable 伍佰; unreadable 叁佰; unreadable 伍万; unreadable 拾元; unreadable 伍10",
		"一亿二千万比2亿少多少":                         "unreadable 1亿二千万",
		"一亿二千万零件比300万多多少":                     "unreadable 1亿二千万零",
		"3人有一亿二三千万元":                          "unreadable 1亿二三千万",
		"20万两年还清":                             "scale 20万2",
		"40万一千克，双十二8折，陆圆圆和陆元":                 "",
		"队伍拾了3个，陆地上拾起5个，伍老师":                  "",
		"1万零500人":                             "scale 1万零500",
		"5 m2 or 7cm^3":                       "power of a unit 5 m2; power of a unit 7cm^3",

		"(5) apples and 3 pears":                "list number (5)",
		"（5）个苹果和3个梨":                            "list number （5）",
		"(5) Apples, of which (3) are red":      "list number (5)",
		"3. Tom has 5 figs. 4. He buys 2":       "list number 4.",
		"1. Tom has 5 figs 2. He buys 3":        "list number 1.",
		"Of 8 and 5 find (1) this and (2) that": "list number (1)",
		"小明有12,5个苹果":                            "comma between digits 12,5",
		"(12,5) kg":                             "comma between digits 12,5",
		"Of 20,15 are girls":                    "unreadable 20,15",
		"12,5 + 3":                              "unreadable 12,5",
		"The ratio is 2:3. We start 8:30":       "time of day 8:30",
		"They mix 5 cans, 8:30 to 9:15":         "time of day 8:30; time of day 9:15",
		"Start:8:30, with a score of 5":         "time of day 8:30",
		"8:30比赛，男女的比是2:3，配5个球":                  "time of day 8:30",
		"The ratio of boys to girls is 5:12":    "",
		"Tom has 1. Ann has 2. Pay Rs. 5. Why":  "",

		"12 500 people pay 1.200": "ambiguous 12 500; ambiguous 1.200",
		"apples -5 dollars":       "ambiguous -5",
		"1-1/2 cups":              "ambiguous 1-1/2 cups",
		"cut 8 in half":           "ambiguous in half",
		"5人吃十几个和半个":               "ambiguous 半个; ambiguous 十几个",
		"有9元和8元，买了两本书":            "ambiguous 两本",

		"有两批零件，师徒二人上半个月做8个和9个":                            "",
		"三年级两个班第二天一共买了一个球和3本书，三角形":                        "",
		"药和水的比是1：20，产值3万元，比是3:5，5天后":                      "",
		"Mix it 1:10 for 5 days, 8 hours a day":           "",
		"1:20的药水，3:15=x:5":                                "",
		"8-5, -4, 3 dozen, half, a ratio of 1:30":         "",
		"the 5 m², an MP3, item2, 1,2,3, (2, 5) or 3.125": "",
	} {
		if got := missed(Typed|Doubting|NoNegatives, text); got != want {
			t.Errorf("%s: missed %q, want %q", text, got, want)
		}
	}
}

func TestSegmentedChineseKeepsItsWords(t *testing.T) {
	const text = "有 12 个 桃 ， 吃 了 三 个 ， 打 8 折 ， 气温 是 - 4 度 ， 用 2 小时 30 分 ， 1 2 , 5 米"
	if got := (Typed | Segmented).read(text); got != text {
		t.Errorf("got %s", got)
	}
	if got := missed(Typed|Segmented|Doubting, text); got != "two Chinese units 2小时30分; ambiguous 三个; ambiguous 8折; ambiguous 是-4" {
		t.Errorf("missed %q", got)
	}
}
