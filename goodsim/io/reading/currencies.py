"""Whether what stands beside a number names a currency."""

import re
import unicodedata

_ISO_4217 = """
AED AFN ALL AMD ANG AOA ARS AUD AWG AZN BAM BBD BDT BGN BHD BIF BMD BND BOB BRL BSD BTN BWP BYN BZD
CAD CDF CHF CLP CNY COP CRC CUP CVE CZK DJF DKK DOP DZD EGP ERN ETB EUR FJD FKP GBP GEL GHS GIP GMD
GNF GTQ GYD HKD HNL HRK HTG HUF IDR ILS INR IQD IRR ISK JMD JOD JPY KES KGS KHR KMF KPW KRW KWD KYD
KZT LAK LBP LKR LRD LSL LYD MAD MDL MGA MKD MMK MNT MOP MRU MUR MVR MWK MXN MYR MZN NAD NGN NIO NOK
NPR NZD OMR PAB PEN PGK PHP PKR PLN PYG QAR RON RSD RUB RWF SAR SBD SCR SDG SEK SGD SHP SLE SOS SRD
SSP STN SYP SZL THB TJS TMT TND TOP TRY TTD TWD TZS UAH UGX USD UYU UZS VES VND VUV WST XAF XCD XCG
XOF XPF YER ZAR ZMW ZWG
"""
# No single Latin letter is here, since "R10" is more often a code than ten rand.
_LOCAL_NAMES = """
Bs CFA DH DM Dh Dhs Euro FCFA Fr Ft Gs KSh Kr Ksh Kč Lek RM RMB Rp Rs S/ SFr TL TSh Tk USh din eur
euro euros fr kn kr lei usd zł đ грн дин лв р руб сом тг ש"ח ج.م د.إ ر.س रु रू บาท 元 円 원
dollars pounds francs rupees yen yuan pesos kroner kronor рублей ден تومان ریال ريال so'm Bs.S د.م
"""
_NAMES = frozenset([*_ISO_4217.split(), *_LOCAL_NAMES.split(), "F CFA"])
# Dinars have three decimals, and so can a share's price in dollars or pounds.
WITH_THREE_DECIMALS = ("$", "£", "USD", "GBP", "BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND")
# As in "R$", "GH₵" and "$US". A lone K, M or B is a multiple, as in "M$", and no country.
_SIGN_OF_A_COUNTRY = re.compile(r"(?:[A-Z]{2,3}|[AC-JLN-Z])[$£¥₠-⃀]|\$(?:[A-Z]{2,3}|U)")


def is_currency(unit: str) -> bool:
    if len(unit) == 1 and unicodedata.category(unit) == "Sc":
        return True
    return unit.removesuffix(".") in _NAMES or bool(_SIGN_OF_A_COUNTRY.fullmatch(unit))
