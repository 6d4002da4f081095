"""What a line of Korean print holds besides Korean blocks."""

import string

# Marks that are printed with no space between them and a word.
OPENING_MARKS = "([\"'"
CLOSING_MARKS = ".,!?:;)]\"'"
PUNCTUATION = ".,!?:;()[]\"'-/%&+=@#$*~<>"
LATIN = string.ascii_letters + string.digits + PUNCTUATION

# Hanja are Chinese characters as Korean uses them. These are among the first that children learn.
HANJA = (
    "一二三四五六七八九十百千萬日月火水木金土年東西南北中大小山門人女王民父母兄弟先生學校室長國韓軍外寸白"
    "家間江車工空記氣男農答道動力立名物方不事上姓世手時市食安午右子自場電前全正足左直平下漢海話活孝後"
    "歌口旗冬同洞登來老里林面命問文夫算色夕少所數植心語然有育邑入字祖主住重地紙川天草村秋春出便夏花休"
    "各角感開京界計高苦古公功共科果光交球區郡近根今急級多短堂代對待度讀童頭等樂例禮路理利李明目聞米美"
    "朴反半班發放番別病服本部分社使死書石席線雪成省消速孫樹術習勝始式信身新神失愛野夜弱藥洋陽言業英永勇用"
    "運園遠由油銀音意醫衣者昨作章才在戰定庭第題朝族注晝集窓體親太通特表風合幸行向現形號和會訓法政史友"
    "首價客格見決結敬"
)
