"""Mandarin and Cantonese, in simplified, traditional and bankers' characters."""

from polywer_metric.matchers.numerals.table import Table

CHINESE = Table(
    numbers="""
        0: 零 〇  1: 一 壹  2: 二 两 兩 贰 貳 俩 倆  3: 三 叁 參 叄 仨  4: 四 肆  5: 五 伍  6: 六 陆 陸
        7: 七 柒  8: 八 捌  9: 九 玖  20: 廿  30: 卅  40: 卌
        1/2: 二分之一  1/3: 三分之一  2/3: 三分之二  1/4: 四分之一  3/4: 四分之三""",
    scales="10: 十 拾  100: 百 佰  1e3: 千 仟  1e4: 万 萬  1e8: 亿 億  1e12: 兆",
    conjunctions="零 〇",
    elliptic=True,
    digits="0: 洞  1: 幺 么",
    years="年 后 後 级 級 届 屆",
    points="点 點",
    signs="-: 负 負 零下  +: 正",
    units="""
        %: 个百分点 個百分點 巴仙  °: 度  °c: 度 摄氏度 攝氏度
        ¥: {元,块,塊,圆,圓}{,钱,錢,人民币} 日{元,圆,圓} 人民币  $: 美{元,金} 港{元,币,幣} 蚊  €: {欧,歐}元
        £: 英{镑,鎊}  ₩: {韩,韓}元  km: 公里 千米  m: 米 公尺  cm: 厘米 公分  mm: 毫米  kg: 公斤 千克  g: 克
        mg: 毫克  l: 升  ml: 毫升""",
    units_before="%: 百分之  ‰: 千分之",
    tenths="¥: 毛{,钱,錢} 角",
    counted="个 個 次 天 人 岁 歲 分钟 分鐘",
    ranges="到 至",
    times="""
        0: H_{点,點,时,時}{,_MM,_M_分,_钟,_鐘,_整}  15: H_{点,點}一刻  30: H_{点,點}半  45: H_{点,點}三刻""",
    not_numbers="一[起样樣定直般些切旦致律]|[统統唯]一|(?<![一二两兩三四五六七八九十百千0-9])[万萬]一|千[万萬](?=[不别別要])",
)

TABLES = [CHINESE]
